project('zycore', 'c', version: '1.5.2', license: 'MIT')

zycore_dep = declare_dependency(
  include_directories: include_directories('include', is_system: true),
  compile_args: '-DZYCORE_STATIC_BUILD')
