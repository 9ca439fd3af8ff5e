# A Salt master's own keys. Relative paths start at this file.
file_roots:
  base:
    - states
pillar_roots:
  base:
    - pillar
