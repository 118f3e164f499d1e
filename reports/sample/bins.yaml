# A build replaces this file only while it is unedited: 4870a9174511
# The bins of the card. To change them, edit this file, name it under `bins:` in the config, and build again.
# An entry takes every key of `characteristics`, such as `join: {missing: 30}`, `keep: true` and `reason`.

utilisation:
  cuts: [0.15, 0.25, 0.5, 0.55, 0.62, 0.75]

months_since_arrears:
  cuts: [25, 45]
  special: [999]

job_by_housing:
  sides:
    years_employed: {cuts: [3, 10]}
    housing: {groups: [[mortgage, own], [other, rent, with family]]}
  cells:
    - [1, 2, 5, 6]
    - [3, 3, 5, 6]
    - [4, 4, 5, 6]
    - [7, 7, 5, 7]

income:
  cuts: [20000, 27000, 35000, 40000, 63000, 90000]

months_on_file:
  cuts: [15, 40, 60, 90, 170, 250]

enquiries_6m:
  cuts: [1, 2, 3, 4]
  special: [-9]

age:
  cuts: [22, 26, 30, 37, 52, 65, 70]

purpose:
  groups:
    - [car, home improvement]
    - [holiday]
    - [debt consolidation]
    - [business]

channel:
  groups:
    - [branch]
    - [online]
    - [broker]

amount:
  cuts: [3000, 6700]
