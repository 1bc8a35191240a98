void by_threes(void) { for (int i = 2; i < 12; i += 3) ; }
void by_twos(void) { for (unsigned char c = 0; c < 255; c += 2) ; }
void up_to(unsigned n) { for (unsigned i = 0; i <= n; i++) ; }
void signed_up_to(int n) { for (int i = 0; i <= n; i++) ; }
