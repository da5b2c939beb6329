format: 1
extension: short_passes.py
