rules:
  - {name: gpu-jobs, when: {gpus: ">0", partition: unset}, set: {partition: gpu}}
  - when: {partition: gpu, gpus: 0, gres/shard: 0}
    unless: [{user: "@staff"}, {tenant: [ash, "f*"]}]
    refuse: ${USER} must ask for a GPU here.
  - {name: cores, when: {kind: interactive, cpus: ">16"}, warn: "${CPUS} CPUs is a lot."}
  - {when: {name: anywhere}, set: {partition: allowed, priority: 2, qos: [normal, long]}}
  - when: {name: "add*", account: climate}
    add: {partition: gpu, constraint: fast|slow, exclude: c3, licenses: "sim:2"}
  - {when: {name: resize}, set: {gpus: 2, gpu_type: h100, cpus: 4, memory: 8G, comment: "${NAME}-${UID}"}}
  - {when: {name: spread}, set: {nodes: 2, gpus_per_node: 1, time: 2h, exclusive: false}}
  - {when: [{licenses: ansys}, {licenses/sim: ">4"}, {gres/shard: ">=8"}], refuse: Too much.}
  - {when: {constraint: old, qos: "?ong", gpu_type: "[av]100"}, warn: Slow.}
  - {when: {name: anywhere, cpus: "<1"}, warn: Never.}
  - {when: {comment: stop}, refuse: Stopped.}
  - {when: {comment: stop, time: ">1h"}, warn: Hidden.}
tenants:
  air:
    members: [hana]
    partitions: [p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14]
    rules: [{when: {role: member, memory_per_cpu: ">2G"}, warn: Greedy.}]
