/* C17 7.18: truth values. In C23 these names are keywords. */
#ifndef _GLASSCC_STDBOOL_H
#define _GLASSCC_STDBOOL_H

#if !(defined __STDC_VERSION__ && __STDC_VERSION__ > 201710L)
#define bool _Bool
#define true 1
#define false 0
#endif
#define __bool_true_false_are_defined 1

#endif
