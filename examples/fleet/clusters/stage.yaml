controlPlane: 1
