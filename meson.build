project('roofline', 'c', version: '0.2.0', license: 'MIT', meson_version: '>=0.56',
        default_options: ['warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
# clang cannot compile the SVE kernels. The newest cross compiler that the tests can get is GCC 15.
if cc.get_id() == 'clang'
  can_build = cc.version().version_compare('>=22') and host_machine.cpu_family() == 'x86_64'
else
  can_build = cc.version().version_compare(meson.is_cross_build() ? '>=15' : '>=16')
endif
if not can_build
  error('roofline needs GCC 16 (or, on x86-64, clang 22), but the compiler is '
        + '@0@ @1@. '.format(cc.get_id(), cc.version())
        + 'Delete the build folder, and name a newer compiler in the variable CC, as in CC=gcc-16. '
        + 'If there is none, use the bundle or a conda-forge environment: see docs/installing.md.')
endif
# The option c_std knows C23 only from meson 1.4 on, which is newer than Debian 12's.
add_project_arguments('-std=c23', '-D_GNU_SOURCE', language: 'c')
libm = cc.find_library('m')

from_mirror = find_program('scripts/from-mirror')
wraps = meson.project_source_root() / 'subprojects'

# Without Zydis 4, profile times a program but counts nothing. Without the demangler, it shows the
# names of C++ functions as the linker has them.
zydis = cc.find_library('Zydis', has_headers: 'Zydis/Disassembler.h', required: false)
if not zydis.found() and get_option('fetch')
  run_command(from_mirror, wraps / 'zydis.wrap', check: false)
  run_command(from_mirror, wraps / 'zycore.wrap', check: false)
  zydis = subproject('zydis').get_variable('zydis_dep')
endif
demangler_header = cc.has_header('libiberty/demangle.h') ? 'libiberty/demangle.h' : 'demangle.h'
demangler = cc.find_library('iberty', has_headers: demangler_header, required: false)
if not demangler.found() and get_option('fetch')
  run_command(from_mirror, wraps / 'libiberty.wrap', check: false)
  demangler = subproject('libiberty').get_variable('libiberty_dep')
endif
optional_parts = declare_dependency(
  dependencies: [zydis, demangler],
  compile_args: demangler.found() ? '-DDEMANGLER_HEADER=<@0@>'.format(demangler_header) : [])

libcsv = cc.find_library('csv', has_headers: 'csv.h', required: false)
if not libcsv.found()
  run_command(from_mirror, wraps / 'libcsv.wrap', check: false)
  libcsv = subproject('libcsv').get_variable('libcsv_dep')
endif

subdir('kernels')
subdir('harness')

# It goes into other people's programs, so it has no sanitizer and needs only the C library.
agent_dir = get_option('libdir') / 'roofline'
agent = shared_module(
  'roofline-agent', agent_sources, include_directories: includes, c_args: agent_args,
  dependencies: [dependency('threads'), cc.find_library('dl'), cc.find_library('rt')],
  gnu_symbol_visibility: 'hidden', override_options: ['b_sanitize=none', 'b_coverage=false'],
  install: true, install_dir: agent_dir)
install_headers('include/roofline.h')

up = []
foreach part : get_option('bindir').split('/')
  up += '..'
endforeach
roofline = executable(
  'roofline', cli_sources, dependencies: harness, install: true,
  c_args: ['-DVERSION="@0@"'.format(meson.project_version()),
           '-DAGENT_NAME="libroofline-agent.so"',
           '-DAGENT_FROM_BINDIR="@0@"'.format('/'.join(up) / agent_dir),
           '-DCOMPILER="@0@ @1@"'.format(cc.get_id(), cc.version())])

subdir('tests/sim')
executable('roofline-sim', sim_sources, objects: roofline.extract_all_objects(recursive: false),
           dependencies: harness, link_args: sim_link_args, build_by_default: get_option('tests'))

data = get_option('datadir')
install_subdir('docs', install_dir: data / 'doc/roofline')
install_subdir('results', install_dir: data / 'doc/roofline')
install_subdir('examples', install_dir: data / 'doc/roofline')
install_data('README.md', 'CHANGELOG.md', 'LICENSE', install_dir: data / 'doc/roofline')
install_data('docs/result.schema.json', install_dir: data / 'roofline')

# [what roofline prints, the file, where it goes]
printed = [['man', 'roofline.1', get_option('mandir') / 'man1'],
           ['bash', 'roofline.bash', data / 'bash-completion/completions'],
           ['zsh', '_roofline', data / 'zsh/vendor-completions']]
foreach item : meson.is_cross_build() ? [] : printed
  custom_target(item[1], output: item[1], command: [roofline, '--print=' + item[0]], capture: true,
                install: true, install_dir: item[2])
endforeach

if get_option('tests')
  subdir('tests')
endif
