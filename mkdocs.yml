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

# A page takes one line here. Its first heading is its title.
nav:
  - Home: index.md
  - Tutorial:
      - tutorial/first-run.md
      - tutorial/strategy.md
      - tutorial/exact-and-compare.md
      - tutorial/logs.md
      - tutorial/agent.md
  - How-to guides:
      - Betting systems:
          - guides/strategies.md
          - guides/debugging.md
          - guides/comparing.md
          - guides/exact.md
          - guides/best-play.md
          - guides/histories.md
          - guides/fast-strategies.md
      - Games:
          - guides/teaching.md
          - guides/odds.md
          - guides/games.md
          - guides/play.md
          - guides/fairness.md
          - guides/craps.md
          - guides/baccarat.md
          - guides/blackjack.md
          - guides/basic-strategy.md
          - guides/counting.md
          - guides/card-games.md
          - guides/slots.md
          - guides/lotteries.md
      - Casinos:
          - guides/floors.md
          - guides/schedules.md
          - guides/agents.md
      - Runs and results:
          - guides/logs.md
          - guides/reports.md
          - guides/clusters.md
          - guides/upgrading.md
  - Reference:
      - reference/commands.md
      - reference/options.md
      - reference/table-rules.md
      - reference/strategies.md
      - reference/summary.md
      - reference/results.md
      - reference/histories.md
      - reference/sql-views.md
      - reference/log-format.md
      - reference/files.md
      - reference/scenarios.md
      - reference/limits.md
      - reference/glossary.md
      - Games and floors:
          - reference/games.md
          - reference/craps.md
          - reference/baccarat.md
          - reference/blackjack.md
          - reference/card-games.md
          - reference/counting.md
          - reference/odds-sheet.md
          - reference/game-files.md
          - reference/slot-machines.md
          - reference/lotteries.md
          - reference/game-classes.md
          - reference/solve.md
          - reference/floor-files.md
          - reference/floor-results.md
      - Python:
          - reference/python.md
          - reference/python-running.md
          - reference/python-strategies.md
          - reference/python-agents.md
          - reference/python-blackjack.md
          - reference/python-floors.md
          - reference/python-logs.md
          - reference/python-games.md
          - reference/python-studies.md
  - Background:
      - background/statistics.md
      - background/exact.md
      - background/audit.md
      - background/engines.md
      - background/odds.md
      - background/blackjack.md
      - background/counting.md
      - background/best-play.md
      - background/floors.md
      - architecture.md
      - performance.md
