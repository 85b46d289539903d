@echo off
rem Mines @COIN@. Put your pool's address and your wallet after the two = signs, save, and double-click this file.
rem An address looks like stratum+ssl://pool.example:5555, or stratum+tcp://pool.example:3333 without TLS.

setlocal
rem Notepad saves UTF-8.
chcp 65001 >nul

set "POOL=YOUR_POOL"
set "WALLET=YOUR_WALLET"

if "%POOL%"=="YOUR_POOL" goto unfilled
if "%WALLET%"=="YOUR_WALLET" goto unfilled
"%~dp0sluice.exe" --coin @COIN@ -o "%POOL%" -u "%WALLET%" --worker "{host}" %*
set "STATUS=%errorlevel%"
if not "%STATUS%"=="0" pause
exit /b %STATUS%

:unfilled
echo Right-click this file, choose Edit, and fill in your pool and your wallet.
pause
exit /b 2
