tag: "1"
replicas: 2
password: first
banner: true
