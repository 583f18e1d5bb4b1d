/* How the plugin knows a job that `stenant explain` only asks about. Slurm does not tell it a
 * will-run test from a submission. */
#ifndef TENANCY_MODEL_QUESTION_H
#define TENANCY_MODEL_QUESTION_H

/* Neither can be run, so a user who copies them has a job that does nothing. */
#define TENANCY_QUESTION_SCRIPT "#!/dev/null\n# stenant explain\n"
#define TENANCY_QUESTION_COMMAND "/dev/null/stenant-explain"

/* With this, `stenant me` makes its caller known. It is refused at once. */
#define TENANCY_KNOCK_SCRIPT "#!/dev/null\n# stenant me\n"

#endif
