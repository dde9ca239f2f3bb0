// The scripts and styles of every page, as strings. #embed is C23, but not
// C++23.

const char FireChartLibrary[] = {
#embed "chart.min.js" suffix(, )
    0};

const char FirePageStyle[] = {
#embed "page.css" suffix(, )
    0};

const char FirePageScript[] = {
#embed "page.js" suffix(, )
    0};
