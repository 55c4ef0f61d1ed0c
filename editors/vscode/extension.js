/* eslint-env node */
'use strict';

const vscode = require('vscode');
const {LanguageClient} = require('vscode-languageclient/node');

const languages = ['archface', 'fsp', 'promela', 'java'];
let client;

async function start() {
  const settings = () => vscode.workspace.getConfiguration('pm-sat');
  const command = settings().get('path');
  client = new LanguageClient('pm-sat', 'pm-sat', {command, args: ['lsp']}, {
    // Java is there so that the server sees unsaved code. Other schemes hold old revisions, which are not checked.
    documentSelector: languages.flatMap((language) => [{language, scheme: 'file'}, {language, scheme: 'untitled'}]),
    initializationOptions: () => JSON.parse(JSON.stringify(settings())),
    synchronize: {configurationSection: 'pm-sat'},
  });
  try {
    await client.start();
  } catch (error) {
    vscode.window.showErrorMessage(`Cannot run "${command} lsp". Install pm-sat, or set pm-sat.path. (${error})`);
  }
}

async function deactivate() {
  if (client && client.isRunning()) {
    await client.stop();
  }
}

async function restart() {
  await deactivate();
  await start();
}

async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand('pm-sat.restart', restart),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('pm-sat.path') && restart()));
  await start();
}

module.exports = {activate, deactivate};
