"""C4.5, discretisation, Ant-Miner and rule lists."""
