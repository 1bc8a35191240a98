#line 0
int x = ;
