# Keeps the clock right with chrony. Settings come from map.jinja.
include:
  - .install
  - .config
  - .service
