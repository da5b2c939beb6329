# Not learned: a ladder on the interception margin, as a baseline for learned rules.
format: 1
classes: [Success, Failure]
rules:
- if: {passer_room: {at_most: -0.05}, margin: {at_most: 0}}
  then: Failure
  odds: {Success: 0.2}
- if: {offside_margin: {at_most: 0.2, above: 0}, margin: {above: 0.5}}
  then: Success
  odds: {Success: 0.6}
- if: {margin: {above: 3.5}}
  then: Success
  odds: {Success: 0.975}
- if: {margin: {above: 2.5}}
  then: Success
  odds: {Success: 0.96}
- if: {margin: {above: 1.7}}
  then: Success
  odds: {Success: 0.93}
- if: {margin: {above: 1.1}}
  then: Success
  odds: {Success: 0.88}
- if: {margin: {above: 0.6}}
  then: Success
  odds: {Success: 0.78}
- if: {margin: {above: 0.2}}
  then: Success
  odds: {Success: 0.63}
- if: {margin: {above: -0.3}}
  then: Failure
  odds: {Success: 0.45}
- if: {margin: {above: -1}}
  then: Failure
  odds: {Success: 0.25}
- then: Failure
  odds: {Success: 0.1}
