mine_functions:
  network.ip_addrs: [eth0]
web:
  flavour: plain
  password: not-a-real-one
  hosts: {web1: {port: 8080}}
  users: [ann, bob]
