format: 1
about: {logs: 8, matches: 98, seed: 0, positions: 128050, goals: 498, held_out_explained: 0.0578}
offset: -0.2248
units:
- {output: -0.28626, bias: 0.10392, ground: 0.43659, width: -0.59828, goalmouth: -0.18387, approach: -0.28518, peril: -0.08, room: -0.16983, open_road: 0.32299, cover: 0.16588, open_goal: 0.57526, won: -0.37071}
- {output: 0.35217, bias: 0.11669, ground: 0.02164, width: 0.41249, goalmouth: 0.00139, approach: -0.11064, peril: -0.25908, room: -0.00333, open_road: -0.40711, cover: -0.14714, open_goal: 0.05133, won: 0.21318}
- {output: 0.21042, bias: 0.38722, ground: -0.02801, width: 0.27394, goalmouth: -0.254, approach: 0.24428, peril: -0.09134, room: -0.15651, open_road: 0.51788, cover: 0.08203, open_goal: 0.21293, won: -0.23328}
- {output: -0.32705, bias: 0.20185, ground: 0.2055, width: 0.18015, goalmouth: 0.06453, approach: -0.14526, peril: -0.38338, room: 0.15946, open_road: -0.45166, cover: -0.10893, open_goal: -0.12815, won: 0.38804}
- {output: -0.21217, bias: 0.30709, ground: 0.03734, width: 0.33735, goalmouth: -0.15868, approach: 0.28768, peril: 0.37004, room: -0.0283, open_road: 0.31326, cover: 0.31027, open_goal: -0.25446, won: 0.07487}
- {output: 0.15166, bias: 0.42987, ground: -0.05705, width: 0.29362, goalmouth: 0.35535, approach: -0.26485, peril: -0.53941, room: -0.16876, open_road: -0.08668, cover: -0.01076, open_goal: -0.41638, won: 0.48529}
- {output: -0.35887, bias: -0.46715, ground: 0.12489, width: 0.2105, goalmouth: 0.13148, approach: -0.51232, peril: 0.96775, room: 0.25304, open_road: 0.48445, cover: 0.18086, open_goal: 0.55595, won: 0.14944}
- {output: -0.17594, bias: -0.17198, ground: 0.53281, width: 0.22042, goalmouth: 0.19872, approach: -0.31747, peril: -0.00169, room: -0.64691, open_road: 0.2713, cover: -0.44052, open_goal: 0.11601, won: -0.38744}
- {output: 0.48341, bias: 0.36268, ground: 0.32956, width: -0.29409, goalmouth: 0.03034, approach: 0.30246, peril: 0.31817, room: 0.1901, open_road: -0.12422, cover: 0.13101, open_goal: 0.12234, won: 0.07006}
- {output: 0.11217, bias: 0.04149, ground: -0.37881, width: 0.23023, goalmouth: 0.34543, approach: 0.10268, peril: -0.13388, room: 0.55584, open_road: 0.1798, cover: -0.11775, open_goal: 0.15691, won: -0.06585}
- {output: 0.24876, bias: -0.13574, ground: 0.01006, width: 0.00894, goalmouth: 0.17233, approach: 0.01214, peril: 0.93224, room: 0.22733, open_road: 0.5931, cover: -0.37338, open_goal: 0.39715, won: -1.43377}
- {output: 0.45561, bias: -0.6215, ground: -0.0201, width: 0.00367, goalmouth: -0.2559, approach: -0.24684, peril: -0.2004, room: 0.22948, open_road: 0.42842, cover: 0.02987, open_goal: 0.22054, won: 0.60365}
- {output: 0.41676, bias: -0.28043, ground: -0.21902, width: -0.45952, goalmouth: 0.74821, approach: 0.06945, peril: 0.00525, room: 0.01525, open_road: 0.20189, cover: -0.24582, open_goal: 0.04939, won: -0.39803}
- {output: 0.0, bias: -0.52686, ground: 0.0, width: 0.0, goalmouth: -0.0, approach: 0.0, peril: 0.0, room: 0.0, open_road: -0.0, cover: 0.0, open_goal: -0.0, won: -0.0}
- {output: -0.20465, bias: -0.06365, ground: -0.1992, width: -0.0501, goalmouth: -0.53198, approach: 0.20106, peril: 0.4606, room: 0.21664, open_road: 0.33563, cover: -0.85951, open_goal: -0.1344, won: -0.50531}
- {output: 0.0, bias: -0.33883, ground: -0.0, width: -0.0, goalmouth: -0.0, approach: -0.0, peril: -0.0, room: 0.0, open_road: 0.0, cover: 0.0, open_goal: 0.0, won: -0.0}
