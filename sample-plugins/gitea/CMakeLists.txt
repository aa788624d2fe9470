file(GLOB sources CONFIGURE_DEPENDS journeys/*.cpp)
runabout_add_plugin(gitea ${sources})
# The plugin spends its time waiting for Gitea, so optimising it would only slow the build.
target_compile_options(gitea PRIVATE -O0)
