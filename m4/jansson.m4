# TENANCY_JANSSON_VERSIONED: jansson and json-c, which Slurm loads, have functions of the same names.
# Only versioned symbols keep them apart: jansson has those from 2.14, and in Debian's and Ubuntu's 2.13.
AC_DEFUN([TENANCY_JANSSON_VERSIONED], [
AC_MSG_CHECKING([that jansson has versioned symbols])
saved_LIBS=$LIBS
LIBS="$JANSSON_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[void *json_object(void);
    __asm__(".symver json_object, json_object@libjansson.so.4");]], [[return !json_object();]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_ERROR([this jansson would be mistaken for json-c inside slurmctld: use 2.14 or later])])
LIBS=$saved_LIBS
])
