"""Running an asyncio program or script on a loop that tells what it does."""
