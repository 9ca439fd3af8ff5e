# Run with `saltern test`. After a change that you meant, `saltern test --update` renews the snapshot.
sls: [chrony]
platforms: [debian-12, rocky-9, freebsd-14]
tests:
  - name: uses the site's servers
    pillar: {chrony: {servers: [ntp.example.com]}}
    expect:
      - {state: chrony-config, has: {user: root}}
      - {file: '*/chrony.conf', contains: server ntp.example.com, lacks: pool.ntp.org}
      - snapshot

  - name: restarts when its config changes
    releases: [3006, 3007, 3008]
    expect:
      - {state: chrony-service, function: service.running, watch: chrony-config, after: chrony-package}

  - name: follows Debian's own names
    platforms: [debian-12, ubuntu-24.04]
    expect:
      - {map: chrony/map.jinja, value: chrony, has: {service: chrony, config: /etc/chrony/chrony.conf}}

  - name: prefers the first server
    pillar: {chrony: {servers: [a.example.com, b.example.com]}}
    expect:
      - {template: chrony/files/chrony.sources.gotmpl, matches: '^server a\S+ iburst prefer$'}
      - {template: chrony/files/cloud-init.yaml.tftpl, yaml: {'ntp:servers:0': a.example.com}}
