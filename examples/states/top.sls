base:
  # Windows keeps time with its own service.
  'not G@os_family:Windows':
    - chrony
