"""From the records of the methods to frames: captions, marks, diagrams and charts. No method imports this."""
