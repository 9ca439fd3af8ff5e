package: chrony
service: chronyd
config: /etc/chrony.conf
root_group: root
driftfile: /var/lib/chrony/drift
servers:
  - 0.pool.ntp.org
  - 1.pool.ntp.org
# Step the clock if it is off by more than `threshold` seconds, in the first `limit` updates.
makestep:
  threshold: 1.0
  limit: 3
# Networks that may ask this machine for the time.
allow: []
