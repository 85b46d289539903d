@echo off
rem Mines @COIN@. Put your pool's address and your wallet after the two = signs, save, and double-click this file.
rem An address looks like stratum+ssl://pool.example:5555, or stratum+tcp://pool.example:3333 without TLS.

set "POOL=YOUR_POOL"
set "WALLET=YOUR_WALLET"

if "%POOL%"=="YOUR_POOL" goto unfilled
if "%WALLET%"=="YOUR_WALLET" goto unfilled
"%~dp0sluice.exe" --coin @COIN@ -o "%POOL%" -u "%WALLET%" --worker "{host}" %*
if errorlevel 1 pause
exit /b

:unfilled
echo Right-click this file, choose Edit, and fill in your pool and your wallet.
pause
exit /b 2
