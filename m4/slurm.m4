# TENANCY_SLURM: finds Slurm's headers, library, plugin directory and configuration directory.
AC_DEFUN([TENANCY_SLURM], [
AC_ARG_WITH([slurm],
  [AS_HELP_STRING([--with-slurm=PREFIX], [where Slurm is installed @<:@/usr@:>@])])
AC_ARG_WITH([slurm-plugindir],
  [AS_HELP_STRING([--with-slurm-plugindir=DIR], [Slurm's PluginDir @<:@found below PREFIX@:>@])])
AC_ARG_WITH([slurm-confdir],
  [AS_HELP_STRING([--with-slurm-confdir=DIR], [where slurm.conf is @<:@/etc/slurm@:>@])])

AS_CASE([$with_slurm],
  [no], [AC_MSG_ERROR([slurm-tenancy cannot be built without Slurm])],
  [''|yes], [slurm_prefix=/usr],
  [slurm_prefix=${with_slurm%/}])

slurm_libdir=
for dir in "lib/`$CC -print-multiarch 2>/dev/null`" lib64 lib; do
  dir=$slurm_prefix/${dir%/}
  AS_IF([test -e "$dir/libslurm.so"], [slurm_libdir=$dir; break])
done
AS_IF([test -z "$slurm_libdir" || test ! -e "$slurm_prefix/include/slurm/slurm.h"],
  [AC_MSG_ERROR([no Slurm headers and library below $slurm_prefix: install libslurm-dev, or give --with-slurm=PREFIX])])

SLURM_CPPFLAGS=
SLURM_LIBS=-lslurm
AS_IF([test "$slurm_prefix" != /usr], [
  SLURM_CPPFLAGS="-isystem $slurm_prefix/include"
  SLURM_LIBS="-L$slurm_libdir -Wl,-rpath,$slurm_libdir -lslurm"])

AC_MSG_CHECKING([for Slurm 22.05 or later])
saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$SLURM_CPPFLAGS $CPPFLAGS"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <slurm/slurm.h>
    _Static_assert(SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(22, 5, 0), "too old");]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_ERROR([the Slurm below $slurm_prefix is older than 22.05])])
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <slurm/slurm.h>
    _Static_assert(SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0), "job_container");]])],
  [slurm_has_namespaces=yes], [slurm_has_namespaces=no])
AM_CONDITIONAL([SLURM_HAS_NAMESPACES], [test $slurm_has_namespaces = yes])
CPPFLAGS=$saved_CPPFLAGS

# Debian calls it slurm-wlm, and a machine with only the headers may not have it yet.
AC_MSG_CHECKING([for Slurm's plugin directory])
AS_IF([test -n "$with_slurm_plugindir"], [slurmplugindir=$with_slurm_plugindir],
  [test -d "$slurm_libdir/slurm-wlm"], [slurmplugindir=$slurm_libdir/slurm-wlm],
  [test ! -d "$slurm_libdir/slurm" && test "$slurm_prefix" = /usr && test -e /etc/debian_version],
    [slurmplugindir=$slurm_libdir/slurm-wlm],
  [slurmplugindir=$slurm_libdir/slurm])
AC_MSG_RESULT([$slurmplugindir])

AS_IF([test -n "$with_slurm_confdir"], [slurmconfdir=$with_slurm_confdir],
  [test -e "$slurm_prefix/etc/slurm.conf"], [slurmconfdir=$slurm_prefix/etc],
  [slurmconfdir=/etc/slurm])
AC_DEFINE_UNQUOTED([SLURM_CONF_DIR], ["$slurmconfdir"], [Where slurm.conf is, unless SLURM_CONF says.])
AC_DEFINE_UNQUOTED([SLURM_PLUGIN_DIR], ["$slurmplugindir"], [Where the plugins are installed.])

AC_SUBST([SLURM_CPPFLAGS])
AC_SUBST([SLURM_LIBS])
AC_SUBST([slurm_prefix])
AC_SUBST([slurmplugindir])
AC_SUBST([slurmconfdir])
])
