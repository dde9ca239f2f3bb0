// The style and scripts of the HTML report, as strings.

const char FireReportStyle[] = {
#embed "report.css" suffix(, )
    0};

const char FireReportScript[] = {
#embed "parts.js" suffix(, )
#embed "source.js" suffix(, )
#embed "detail.js" suffix(, )
#embed "views.js" suffix(, )
#embed "main.js" suffix(, )
    0};
