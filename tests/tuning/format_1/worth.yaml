format: 1
about: {logs: 0, matches: 1, seed: 0, positions: 1299, goals: 5}
offset: -0.20887
units:
- {output: -0.13651, bias: 0.1429, ground: 0.12683, width: -0.55564, goalmouth: -0.10293, approach: -0.21811, peril: -0.41989, room: -0.19249, open_road: 0.23469, cover: 0.08167, open_goal: -0.02234, won: 0.18172}
- {output: 0.47892, bias: 0.11689, ground: 0.1232, width: 0.35996, goalmouth: 0.13186, approach: -0.10374, peril: -0.05756, room: 0.00347, open_road: -0.42255, cover: -0.21244, open_goal: -0.22166, won: 0.273}
- {output: 0.32015, bias: 0.38522, ground: 0.0542, width: 0.31458, goalmouth: -0.31782, approach: 0.1758, peril: 0.30478, room: -0.31308, open_road: 0.37001, cover: 0.22234, open_goal: 0.10733, won: -0.29441}
- {output: -0.51521, bias: 0.22386, ground: 0.11839, width: 0.32094, goalmouth: 0.05492, approach: -0.08695, peril: -0.37287, room: 0.1227, open_road: -0.48825, cover: -0.05523, open_goal: -0.00672, won: 0.33016}
- {output: -0.25456, bias: 0.30101, ground: -0.02071, width: 0.41841, goalmouth: -0.01678, approach: 0.37267, peril: 0.33766, room: -0.02019, open_road: 0.11868, cover: 0.44389, open_goal: -0.28558, won: 0.13447}
- {output: 0.20058, bias: 0.50147, ground: 0.08609, width: 0.33445, goalmouth: 0.23219, approach: -0.29231, peril: -0.39587, room: -0.13535, open_road: -0.17619, cover: 0.00809, open_goal: -0.27793, won: 0.55469}
- {output: 0.03703, bias: -0.46913, ground: -0.02279, width: -0.01342, goalmouth: 0.25222, approach: -0.14603, peril: 0.27662, room: 0.00785, open_road: 0.11113, cover: 0.20741, open_goal: 0.02592, won: -0.18568}
- {output: -0.46123, bias: -0.16833, ground: 0.44166, width: 0.36507, goalmouth: 0.10062, approach: -0.37764, peril: -0.02645, room: -0.36417, open_road: 0.334, cover: 0.25788, open_goal: 0.0343, won: 0.14974}
- {output: 0.47312, bias: 0.39073, ground: 0.39165, width: -0.31682, goalmouth: 0.00571, approach: 0.2503, peril: 0.46771, room: 0.16069, open_road: -0.1942, cover: 0.14458, open_goal: 0.06412, won: -0.2055}
- {output: 0.21007, bias: -0.0848, ground: -0.24709, width: 0.33638, goalmouth: 0.10489, approach: -0.01348, peril: 0.09548, room: 0.55527, open_road: 0.07822, cover: 0.01334, open_goal: 0.09185, won: 0.18141}
- {output: 0.01899, bias: 0.18324, ground: 0.23882, width: -0.29656, goalmouth: 0.32763, approach: 0.06332, peril: 0.2606, room: -0.01531, open_road: 0.17282, cover: 0.34476, open_goal: 0.13991, won: -0.25986}
- {output: 0.19475, bias: -0.36735, ground: -0.12707, width: 0.50882, goalmouth: -0.52142, approach: -0.27377, peril: -0.46512, room: 0.06879, open_road: 0.0502, cover: 0.28424, open_goal: -0.10584, won: 0.37814}
- {output: 0.38577, bias: -0.17946, ground: 0.10931, width: 0.02689, goalmouth: 0.25242, approach: -0.23079, peril: -0.15796, room: -0.36012, open_road: -0.17577, cover: -0.12265, open_goal: 0.40649, won: 0.47573}
- {output: -0.0983, bias: -0.51675, ground: 0.23153, width: -0.07384, goalmouth: 0.05735, approach: -0.29386, peril: -0.20604, room: 0.08455, open_road: 0.25298, cover: 0.08236, open_goal: -0.10401, won: 0.02555}
- {output: 0.06365, bias: 0.19849, ground: -0.37625, width: -0.23035, goalmouth: -0.43112, approach: 0.01716, peril: -0.3387, room: -0.25889, open_road: -0.15295, cover: -0.39876, open_goal: -0.09569, won: -0.21559}
- {output: -0.19711, bias: -0.30604, ground: -0.23756, width: 0.13345, goalmouth: -0.26792, approach: -0.26092, peril: -0.27245, room: -0.21997, open_road: 0.18294, cover: -0.12155, open_goal: 0.22236, won: -0.24272}
