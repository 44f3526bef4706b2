foreach folder : ['model', 'machine', 'judge', 'measure', 'costs', 'profile', 'profile/cache', 'encoder',
                  'analysis', 'store', 'report', 'cli']
  subdir(folder)
endforeach

includes = include_directories('.', '..')
# The definitions make a newer GLib warn of any call that the oldest one lacks.
common = [kernels, dependency('glib-2.0', version: '>=2.66', include_type: 'system'),
          declare_dependency(compile_args: ['-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_66',
                                            '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_66'])]

vectorised = declare_dependency(
  compile_args: ['-O3', '-fopenmp-simd', '-ffp-contract=fast', '-fno-math-errno', '-fno-trapping-math']
                + cc.get_supported_arguments('-Wno-pass-failed')) # as under sanitizers

# Debian 12's meson does not know the version of OpenMP that GCC 16 reports, so it cannot find it.
openmp = declare_dependency(compile_args: '-fopenmp', link_args: '-fopenmp')

# [name, sources, the libraries that only this module may use]
modules = [
  ['model', model_sources, []],
  ['machine', machine_sources, [dependency('hwloc', version: '>=2.4')]],
  ['judge', judge_sources, []],
  ['measure', measure_sources, [openmp]],
  ['profile', profile_sources, [dependency('libdw'), dependency('libelf'), optional_parts]],
  ['cache', cache_sources, []],
  ['encoder', encoder_sources, [cc.find_library('dl'), vectorised]],
  ['analysis', analysis_sources, []],
  ['store', store_sources, [dependency('jansson', version: '>=2.13'), libcsv]],
  ['report', report_sources, []],
]
libraries = []
foreach module : modules
  libraries += static_library(module[0], module[1], include_directories: includes,
                              dependencies: common + module[2])
endforeach
# It times its own loops, so it is built as the kernels are.
libraries += static_library('costs', costs_sources, include_directories: includes, c_args: '-O2',
                            override_options: kernel_options, dependencies: common)
harness = declare_dependency(link_with: libraries, include_directories: includes,
                             dependencies: common)
