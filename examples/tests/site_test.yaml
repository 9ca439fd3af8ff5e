# With no `sls` these run the highstate, with the pillar of pillar/top.sls.
platforms: [debian-12, rocky-9]
tests:
  - name: no file is writable by all
    expect:
      - every: {function: 'file.*'}
        has: {mode: {$not: {$matches: '[2367]$'}}}

  - name: web servers give the time to their network
    id: web1
    expect:
      - {pillar: 'chrony:allow', equals: [192.0.2.0/24]}
      - {file: '*/chrony.conf', contains: allow 192.0.2.0/24}
