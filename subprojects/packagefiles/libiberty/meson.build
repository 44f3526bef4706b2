# Only the demanglers are built.
project('libiberty', 'c', version: '20250315', license: 'LGPL-2.1-or-later',
        default_options: ['werror=false'])

sources = []
foreach name : ['cp-demangle', 'cplus-dem', 'd-demangle', 'rust-demangle', 'safe-ctype', 'xexit',
                'xmalloc', 'xmemdup', 'xstrdup']
  sources += 'libiberty/@0@.c'.format(name)
endforeach
flags = ['-w', '-D_GNU_SOURCE', '-DHAVE_DECL_BASENAME']
foreach header : ['ALLOCA', 'LIMITS', 'STDLIB', 'STRING', 'UNISTD']
  flags += '-DHAVE_@0@_H'.format(header)
endforeach

includes = include_directories('include', is_system: true)
libiberty_dep = declare_dependency(
  link_with: static_library('iberty', sources, include_directories: includes, c_args: flags),
  include_directories: includes)
