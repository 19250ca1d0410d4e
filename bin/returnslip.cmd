@node.exe "%~dp0returnslip" %*
