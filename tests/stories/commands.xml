<block id="scene">
  <SPAWN Hostile="true" ID="rat" count="{n + 1}"/>
  <spawn id="rat {n}" count="2" speed="{n}" suspend="true"/>
  <caption>Chapter
    {n}</caption>
  <wait seconds="0.5"/>
  <wait seconds="{n}" clock="real"/>
  <suspend/>
  <fade/>
  <fade suspend="false" exec="passthrough"/>
  <say>Done.</say>
</block>

<!-- Declarations may come after their use. -->
<var name="n" value="2"/>
<command name="spawn">
  <param name="id"/>
  <param name="count" type="int"/>
  <param name="speed" default="1.5"/>
  <param name="hostile" type="bool" default="false"/>
</command>
<command name="caption"/>
<command name="fade" exec="single" suspend="true"/>
