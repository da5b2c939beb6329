format: 1
extension: shadow.py
