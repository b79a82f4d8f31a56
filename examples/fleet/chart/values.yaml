version: v1.33.4
controlPlane: 3
workers:
  - {name: web, class: general, replicas: 2}
