import { Command } from "commander";
import { type ConnectionOptions, connected, withConnection } from "./connection.js";

async function serveMcp(options: ConnectionOptions): Promise<void> {
  // A missing key or a bad URL is reported now. A service that is down is reported to each question.
  await connected(options, async () => {});
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  const { createMcpServer } = await import("../mcp/server.js");
  await createMcpServer((use) => connected(options, use)).connect(new StdioServerTransport());
}

export const mcpCommand = withConnection(new Command("mcp"))
  .description("serve golden records to AI tools, read-only, over standard input and output")
  .action(serveMcp);
