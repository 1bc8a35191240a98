/* Defines a variable, so it must not be read twice. */
#pragma once
static int included = 1;
