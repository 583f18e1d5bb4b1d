AC_PREREQ([2.69])
AC_INIT([slurm-tenancy], [0.1.0])
AC_CONFIG_SRCDIR([lib/model/policy.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static pic-only])

AC_SEARCH_LIBS([dlopen], [dl])

TENANCY_SLURM
PKG_CHECK_MODULES([YAML], [yaml-0.1])
PKG_CHECK_MODULES([CRYPTO], [nettle >= 3.4 nettle < 4])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.13])
TENANCY_JANSSON_VERSIONED
PKG_CHECK_MODULES([SMARTCOLS], [smartcols])
PKG_CHECK_MODULES([SQLITE], [sqlite3 >= 3.26])
PKG_CHECK_MODULES([UUID], [uuid])
PKG_CHECK_MODULES([CURL], [libcurl >= 7.61])
PKG_CHECK_MODULES([GNUTLS], [gnutls >= 3.6])
PKG_CHECK_MODULES([MUNGE], [munge])

AC_ARG_ENABLE([service],
  [AS_HELP_STRING([--disable-service], [leave out the API, the console and recycling])])
AS_IF([test "$enable_service" != no], [
  PKG_CHECK_MODULES([SERVICE], [libmicrohttpd >= 0.9.59 libjwt >= 1.10 libjwt < 3], [],
    [AC_MSG_ERROR([the service needs libmicrohttpd 0.9.59 and libjwt 1.10 to 2.x, or give --disable-service: $SERVICE_PKG_ERRORS])])])
AM_CONDITIONAL([SERVICE], [test "$enable_service" != no])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [],
  [AC_MSG_NOTICE([without Check, 'make check' cannot build the unit tests])])
AC_PATH_PROG([SCDOC], [scdoc])
AS_IF([test -z "$SCDOC"], [AC_MSG_ERROR([scdoc is needed for the man pages])])

AC_ARG_WITH([chart-js],
  [AS_HELP_STRING([--with-chart-js=FILE],
    [the Chart.js that the console draws with @<:@/usr/share/javascript/chart.js/chart.min.js@:>@])],
  [AS_CASE([$withval], [/*], [CHART_JS=$withval],
    [AC_MSG_ERROR([--with-chart-js needs the absolute path of a file])])],
  [CHART_JS=/usr/share/javascript/chart.js/chart.min.js])
AC_SUBST([CHART_JS])
AC_DEFINE_UNQUOTED([CHART_JS], ["$CHART_JS"], [The Chart.js that the service hands to browsers.])

AC_ARG_WITH([systemdsystemunitdir],
  [AS_HELP_STRING([--with-systemdsystemunitdir=DIR],
    [where the units go @<:@PREFIX/lib/systemd/system@:>@])],
  [AS_CASE([$withval], [/*], [systemdunitdir=$withval],
    [AC_MSG_ERROR([--with-systemdsystemunitdir needs the absolute path of a directory])])],
  [systemdunitdir='${prefix}/lib/systemd/system'])
AC_SUBST([systemdunitdir])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
# GCC 8 takes a table's rows that leave out their last fields for mistakes.
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[_Static_assert(__GNUC__ != 8, "");]])], [],
  [WERROR="$WERROR -Wno-missing-field-initializers"])
AC_SUBST([WERROR])

# slurmctld dies on a plugin whose library is missing, so nothing may wait for an ldconfig.
AS_CASE([$prefix], [/usr|/], [RPATH=], [RPATH='-Wl,-rpath,$(libdir)'])
AC_SUBST([RPATH])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
