runabout_add_plugin(plain-c stock.c)
set_target_properties(plain-c PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_compile_options(plain-c PRIVATE -pedantic)
