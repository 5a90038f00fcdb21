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
  - Tutorial:
      - tutorial/first-run.md
  - How-to guides:
      - guides/agents.md
      - guides/baccarat.md
      - guides/basic-strategy.md
      - guides/best-play.md
      - guides/blackjack.md
      - guides/card-games.md
      - guides/clusters.md
      - guides/comparing.md
      - guides/counting.md
      - guides/craps.md
      - guides/debugging.md
      - guides/exact.md
      - guides/floors.md
      - guides/games.md
      - guides/histories.md
      - guides/logs.md
      - guides/lotteries.md
      - guides/play.md
      - guides/reports.md
      - guides/schedules.md
      - guides/slots.md
      - guides/strategies.md
  - Reference:
      - reference/log-format.md
      - reference/options.md
  - Background:
      - architecture.md
      - background/statistics.md
      - performance.md
