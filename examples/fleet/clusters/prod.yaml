workers:
  - {name: web, class: general, replicas: 6}
  - {name: train, class: gpu, replicas: 4}
variables:
  - {name: instanceType, value: m6i.large}
