# Merged over common.sls: web servers also give the time to their own network.
chrony:
  allow:
    - 192.0.2.0/24
  makestep:
    threshold: 0.5
