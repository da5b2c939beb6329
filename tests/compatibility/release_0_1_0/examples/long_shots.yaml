format: 1
extension: long_shots.py
