Debian:
  service: chrony
  config: /etc/chrony/chrony.conf
  driftfile: /var/lib/chrony/chrony.drift
FreeBSD:
  config: /usr/local/etc/chrony.conf
  root_group: wheel
  driftfile: /var/db/chrony/drift
