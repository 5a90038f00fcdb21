site_name: houseedge
site_description: Simulate games of chance, and get audited, compiled and exact answers that agree.
use_directory_urls: false

theme:
  name: material
  font: false # the theme would fetch its fonts from the network
  icon:
    logo: material/dice-5
  palette:
    primary: teal
    accent: teal
  features: [navigation.tabs, navigation.footer, content.code.copy]

extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      # GitHub's anchors, so that one link serves the site and the plain files.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

plugins:
  - search:
      # Also split at dots and brackets, so that `true_count` finds `view.true_count`.
      separator: '[\s\-,:=\[\]()"/]+|\.(?!\d)'

# With --strict, each of these fails the build.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

# A page takes one line here, under a short title.
nav:
  - Home: index.md
  - Tutorial:
      - 1. Install and run: tutorial/first-run.md
      - 2. Write a strategy: tutorial/strategy.md
      - 3. Exact and compare: tutorial/exact-and-compare.md
      - 4. Log and report: tutorial/logs.md
      - 5. Write an agent: tutorial/agent.md
  - How-to guides:
      - Betting systems:
          - Write a strategy: guides/strategies.md
          - Test and debug: guides/debugging.md
          - Compare and sweep: guides/comparing.md
          - Get an exact answer: guides/exact.md
          - Find the best play: guides/best-play.md
          - Backtest: guides/histories.md
          - Keep a strategy fast: guides/fast-strategies.md
          - Use more cores: guides/clusters.md
      - Teaching:
          - Use the lab: guides/lab.md
          - Prepare a lesson: guides/teaching.md
          - Find the house edge: guides/odds.md
          - Analyse a lottery: guides/lotteries.md
          - Find the best play at poker: guides/poker.md
          - Play at the console: guides/play.md
          - Test for bias: guides/fairness.md
      - Cards and craps:
          - Craps systems: guides/craps.md
          - Baccarat systems: guides/baccarat.md
          - Basic strategy: guides/basic-strategy.md
          - Blackjack systems: guides/blackjack.md
          - Card counting: guides/counting.md
      - Designing a game:
          - Define a game: guides/games.md
          - Design a slot machine: guides/slots.md
          - Write a card game: guides/card-games.md
      - Casinos:
          - Simulate a floor: guides/floors.md
          - Schedule tables: guides/schedules.md
          - Write agents: guides/agents.md
      - Checking and sharing:
          - Audit and query a log: guides/logs.md
          - Make a report: guides/reports.md
  - Reference:
      - Running:
          - Commands: reference/commands.md
          - Options: reference/options.md
          - Table rules: reference/table-rules.md
          - Strategies: reference/strategies.md
          - Scenarios: reference/scenarios.md
          - Limits and stability: reference/limits.md
      - Results:
          - Summary, JSON and CSV: reference/results.md
          - The odds sheet: reference/odds-sheet.md
          - Card counting: reference/counting.md
          - The solver: reference/solve.md
          - Floor results: reference/floor-results.md
          - SQL views: reference/sql-views.md
      - Games:
          - Built-in games: reference/games.md
          - Craps: reference/craps.md
          - Baccarat: reference/baccarat.md
          - Blackjack: reference/blackjack.md
          - Strategy charts: reference/charts.md
          - The shoe: reference/card-games.md
          - Game classes: reference/game-classes.md
      - File formats:
          - Game files: reference/game-files.md
          - Slot machines: reference/slot-machines.md
          - Lotteries: reference/lotteries.md
          - Poker: reference/poker.md
          - Floor files: reference/floor-files.md
          - History files: reference/histories.md
          - Logs: reference/log-format.md
      - Python:
          - Index: reference/python.md
          - Running and comparing: reference/python-running.md
          - Strategies: reference/python-strategies.md
          - Games: reference/python-games.md
          - Blackjack: reference/python-blackjack.md
          - Poker: reference/python-poker.md
          - Agents: reference/python-agents.md
          - Floors: reference/python-floors.md
          - Logs and histories: reference/python-logs.md
          - Studies and play: reference/python-studies.md
      - Glossary: reference/glossary.md
  - Background:
      - Statistics: background/statistics.md
      - Exact answers: background/exact.md
      - The audit: background/audit.md
      - Engines: background/engines.md
      - Odds: background/odds.md
      - Blackjack analysis: background/blackjack.md
      - The floor model: background/floors.md
      - Architecture: architecture.md
      - Performance: performance.md
