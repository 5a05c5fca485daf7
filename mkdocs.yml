# python3 bootstrap.py docs builds this into site/. The pages load nothing from the internet, and open from disk.
site_name: Footwork
strict: true
use_directory_urls: false
hooks: [docs/site_hooks.py]
exclude_docs: |
  site_hooks.py
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false # It would come from a CDN. Pygments colours the code instead.
extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      # The same anchors as on GitHub, also for Chinese headings.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Footwork: index.md
  - 中文简介: index.zh.md
  - Learn:
      - tutorial.md
      - tutorial.zh.md
      - agents.md
      - tools.md
      - approval.md
      - approval.zh.md
      - lasting-runs.md
      - learning.md
      - training.md
      - training-tutorial.md
      - training.zh.md
      - small-models.md
      - migrating.md
      - examples.md
  - Use:
      - models.md
      - local-model.md
      - human.md
      - built-in-tools.md
      - documents-and-databases.md
      - attachments.md
      - mcp.md
      - hooks.md
      - console.md
      - serving.md
      - batches.md
      - cluster.md
      - evaluating.md
      - telemetry.md
      - extending.md
  - Look up:
      - figures.md
      - command-line.md
      - settings.md
      - glossary.md
      - architecture.md
      - Python reference:
          - Overview: reference/index.md
          - reference/footwork.md
          - reference/events.md
          - reference/models.md
          - reference/toolbox.md
          - reference/journal.md
          - reference/strategies.md
          - reference/training.md
          - reference/testing.md
