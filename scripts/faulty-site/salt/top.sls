# The build checks this site to record bytecode. Its mistakes are meant.
base:
  '*':
    - web
  'G@os:Debian and not db*':
    - match: compound
    - web.extra
