runabout_module(database USES support)
