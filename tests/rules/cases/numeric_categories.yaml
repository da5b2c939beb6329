format: 1
about:
  preset: c45
  settings: {confidence: 0.25, min_cases: 2}
  seed: 0
  rows: 60
  ants: 0
classes: ['01', 1e3]
rules:
- if:
    code: {is: '010'}
    1e-3: {at_most: 2.0e-07}
  then: '01'
  odds: {'01': 0.8, 1e3: 0.2}
  support: 3
- if:
    code: {is: '010'}
    1e-3: {above: 2.0e-07}
  then: 1e3
  odds: {'01': 0.2, 1e3: 0.8}
  support: 3
- if:
    code: {is: 08}
  then: 1e3
  odds: {'01': 0.125, 1e3: 0.875}
  support: 6
- if:
    code: {is: '0x1F'}
  then: '01'
  odds: {'01': 0.875, 1e3: 0.125}
  support: 6
- if:
    code: {is: '1.50'}
  then: 1e3
  odds: {'01': 0.125, 1e3: 0.875}
  support: 6
- if:
    code: {is: '1_000'}
  then: 1e3
  odds: {'01': 0.125, 1e3: 0.875}
  support: 6
- if:
    code: {is: 1e3}
  then: '01'
  odds: {'01': 0.875, 1e3: 0.125}
  support: 6
- if:
    code: {is: '2024-01-01'}
  then: 1e3
  odds: {'01': 0.125, 1e3: 0.875}
  support: 6
- if:
    code: {is: '4:30'}
  then: '01'
  odds: {'01': 0.875, 1e3: 0.125}
  support: 6
- if:
    code: {is: '7'}
  then: '01'
  odds: {'01': 0.875, 1e3: 0.125}
  support: 6
- if:
    code: {is: 'true'}
  then: 1e3
  odds: {'01': 0.125, 1e3: 0.875}
  support: 6
- then: 1e3
  odds: {'01': 0.4516, 1e3: 0.5484}
  support: 0
