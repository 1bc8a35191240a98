/* C17 7.23: functions that do not return. */
#ifndef _GLASSCC_STDNORETURN_H
#define _GLASSCC_STDNORETURN_H

#define noreturn _Noreturn

#endif
